ARG BASE=debian:12-slim

FROM $BASE AS build
WORKDIR /rankd
# First, so that a change to the sources does not install the packages again.
COPY scripts/install-packages scripts/
RUN scripts/install-packages build deb
COPY . .
RUN scripts/build package

FROM $BASE
COPY --from=build /rankd/build/rankd_*.deb /tmp/
# A fixed user id lets a volume outlive the image. Listening on every address is safe, because
# without a password, protected mode serves only loopback clients.
RUN useradd --uid 10001 --user-group --home-dir /data --shell /usr/sbin/nologin rankd \
 && apt-get update \
 && DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends /tmp/rankd_*.deb \
 && rm -rf /tmp/rankd_*.deb /var/lib/apt/lists/* \
 && sed -i -e 's|^bind .*|bind 0.0.0.0 -::|' -e 's|^dir .*|dir /data|' /etc/rankd/rankd.conf \
 && install -d -o rankd -g rankd /data
COPY packaging/rankd-healthcheck /usr/local/bin/

USER 10001:10001
WORKDIR /data
VOLUME /data
EXPOSE 6379
HEALTHCHECK --interval=10s --timeout=5s --start-period=5m CMD ["rankd-healthcheck"]
# rankd is process 1, and stops cleanly on SIGTERM. Arguments are further settings.
ENTRYPOINT ["rankd", "/etc/rankd/rankd.conf"]
