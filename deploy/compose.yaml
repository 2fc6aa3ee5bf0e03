# Untried: it has not been run. PostgreSQL, a bot and its standby. From this folder, with
# DISCORD_TOKEN and POSTGRES_PASSWORD in .env beside it:
#   docker compose up -d --build

services:
  database:
    image: postgres:17
    environment:
      POSTGRES_USER: oddtome
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?choose a password}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: ["CMD", "pg_isready", "-h", "127.0.0.1", "-U", "oddtome"]
      interval: 5s
    restart: unless-stopped

  # Whichever of the two takes the shards first serves, and the other stands by.
  bot:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    deploy:
      replicas: 2
    environment:
      DISCORD_TOKEN: ${DISCORD_TOKEN:?paste the token}
      DATABASE_URL: postgres://oddtome@database/oddtome
      PGPASSWORD: ${POSTGRES_PASSWORD}
      ODDTOME_HTTP_ADDR: 0.0.0.0:8080
    depends_on:
      database:
        condition: service_healthy
    # The bot gives commands in flight 60 seconds to finish.
    stop_grace_period: 70s
    restart: unless-stopped

volumes:
  database:
