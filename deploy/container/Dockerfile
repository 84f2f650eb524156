# From the project's root: docker build -f deploy/container/Dockerfile -t akin .
ARG BASE=docker.io/library/debian:12-slim

FROM ${BASE} AS tools
WORKDIR /src
COPY dev .
RUN ./dev setup

FROM tools AS build
COPY . .
RUN ./dev package

FROM ${BASE}
COPY --from=build /src/build/akin_*.deb /tmp/
# The user has a fixed number, for the owners of volumes. No image may carry the package's tokens.
RUN useradd --uid 10001 --user-group --home-dir /var/lib/akin --shell /usr/sbin/nologin akin \
 && apt-get update \
 && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends \
      ca-certificates /tmp/akin_*.deb \
 && apt-get clean \
 && rm -r /etc/akin/*.token /tmp/akin_*.deb /var/lib/apt/lists/*
COPY --chmod=644 deploy/container/akin.yaml /etc/akin/akin.yaml

USER 10001:10001
ENV AKIN_CONFIG=/etc/akin/akin.yaml
WORKDIR /var/lib/akin
VOLUME /var/lib/akin
EXPOSE 7411
HEALTHCHECK --interval=10s --start-period=10m \
  CMD ["akin", "health", "--server", "127.0.0.1:7412", "--plain"]
ENTRYPOINT ["akin"]
CMD ["serve"]
