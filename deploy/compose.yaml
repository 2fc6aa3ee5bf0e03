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
      ODDTOME_MESSAGES: ${ODDTOME_MESSAGES:-mentions}
      ODDTOME_HTTP_ADDR: 0.0.0.0:8080
    healthcheck:
      # The image has bash, and no curl.
      test:
        - CMD
        - bash
        - -c
        - >-
          exec 3<>/dev/tcp/127.0.0.1/8080 &&
          printf 'GET /healthz HTTP/1.0\r\n\r\n' >&3 &&
          head -n 1 <&3 | grep -q ' 200 '
      interval: 30s
      timeout: 10s
      start_period: 60s
    depends_on:
      database:
        condition: service_healthy
    # The bot gives commands in flight 60 seconds to finish.
    stop_grace_period: 70s
    restart: unless-stopped

volumes:
  database:
