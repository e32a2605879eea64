FROM rust:1.95-trixie AS build
WORKDIR /source
COPY . .
RUN cargo install --locked --path crates/hub --root /built

FROM debian:trixie-slim
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates \
    && rm -r /var/lib/apt/lists/* \
    && useradd --uid 10001 synapse \
    && install --directory --owner synapse --mode 0700 /data /files
COPY --from=build /built/bin/synapse-hub /usr/local/bin/
USER synapse
ENV SYNAPSE_HUB_DATA=/data SYNAPSE_HUB_LISTEN=0.0.0.0:8876
VOLUME /data
EXPOSE 8876
ENTRYPOINT ["synapse-hub"]
CMD ["serve"]
