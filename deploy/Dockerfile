# Untried: it has not been built or run. From the repository's root:
#   docker build -f deploy/Dockerfile -t oddtome .
#   docker run -d --restart unless-stopped --stop-timeout 70 -e DISCORD_TOKEN -v oddtome:/data oddtome

FROM rust:1.95-bookworm AS build
WORKDIR /source
COPY . .
RUN cargo build --profile dist --locked

# The fonts, SQLite and the TLS roots are all inside the binary.
FROM debian:bookworm-slim
RUN useradd --system oddtome && install -d -o oddtome /data
COPY --from=build /source/target/dist/oddtome /usr/local/bin/oddtome
COPY LICENSE docs/font-licence.txt /usr/share/doc/oddtome/
USER oddtome
WORKDIR /data
VOLUME /data
ENTRYPOINT ["oddtome"]
CMD ["serve"]
