# BASE is Debian 12, or an image that is built on it.
ARG BASE=docker.io/library/debian:12-slim

FROM ${BASE} AS build
COPY cmake/packages.txt /tmp/
RUN apt-get update \
 && sed -En 's/^(build|package|sdk|wasm|node) //p' /tmp/packages.txt \
  | xargs apt-get install -y --no-install-recommends
# For a mirror of npm.
ARG NPM_CONFIG_REGISTRY
COPY . /source
RUN CCACHE_DISABLE=1 /source/dev package

FROM ${BASE}
# The package names the libraries that the programs link, and so only those are installed.
COPY --from=build /source/build/release/tallyho_*.deb /tmp/
RUN apt-get update \
 && apt-get install -y --no-install-recommends /tmp/tallyho_*.deb \
 && rm -rf /tmp/*.deb /var/lib/apt/lists/* /var/cache/apt/* \
 && useradd --uid 10001 --user-group --home-dir /var/lib/tallyho tallyho \
 && install -d -o tallyho -g tallyho /var/lib/tallyho

# A number, so that Kubernetes can tell that it is not root.
USER 10001:10001
WORKDIR /var/lib/tallyho
VOLUME /var/lib/tallyho
ENV TALLYHO_HTTP_LISTEN=0.0.0.0:27961
EXPOSE 27960/udp 27961/tcp 27962/tcp
HEALTHCHECK --interval=10s --timeout=5s --start-period=60s CMD ["tallyho-server", "admin", "health"]
ENTRYPOINT ["tallyho-server"]
CMD ["serve"]
