FROM rust:1.95-slim-bookworm AS build
WORKDIR /src
# Everything that is compiled in. The skills are not, so editing one leaves this stage cached.
COPY Cargo.toml Cargo.lock ./
COPY evals evals
COPY web web
COPY crates crates
RUN --mount=type=cache,target=/usr/local/cargo/registry \
    --mount=type=cache,target=/src/target \
    cargo build --release --locked -p bursar --no-default-features \
    && cp target/release/bursar /bursar

FROM debian:bookworm-slim
# Certificates for HTTPS to model providers, and each user's time zone.
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates tzdata \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --home-dir /data --shell /usr/sbin/nologin bursar \
    && install -d -o bursar -g bursar -m 700 /data
COPY --from=build /bursar /usr/local/bin/bursar
COPY crates/merchants/data/name-suggestion-index.LICENSE /usr/share/doc/bursar/
ENV BURSAR_ADDR=0.0.0.0:3100 BURSAR_DATA_DIR=/data BURSAR_SKILLS_DIR=/skills
ENV BURSAR_LOCAL_MODEL_URLS=http://host.docker.internal:11434,http://host.docker.internal:1234
USER 10001:10001
WORKDIR /data
VOLUME /data
EXPOSE 3100
HEALTHCHECK --interval=15s --timeout=10s --start-period=30s CMD ["bursar", "health"]
ENTRYPOINT ["bursar"]

# Last, and checked: no skills, or an invalid one, fails the build.
COPY --chown=10001:10001 skills /skills
RUN bursar skills check
