# rankd beside an application:
#
#   RANKD_PASSWORD=... docker compose -f conf/compose.yaml up
services:
  rankd:
    build: ..
    image: rankd
    command: ["--metrics-port", "9121"]
    environment:
      RANKD_PASSWORD: ${RANKD_PASSWORD:?set RANKD_PASSWORD to a password for rankd}
    ports:
      - 127.0.0.1:6379:6379
      - 127.0.0.1:9121:9121
    volumes:
      - rankd-data:/data
      # Docker fills this from the image. To bring your own rankd.conf, mount the directory that holds
      # it: CONFIG REWRITE cannot replace a file that is mounted by itself.
      - rankd-config:/etc/rankd
    restart: unless-stopped

  # Put your application here. This stand-in submits one score and ends.
  app:
    image: redis:8
    command: ["redis-cli", "-h", "rankd", "LB.SUBMIT", "game", "ada", "100"]
    environment:
      REDISCLI_AUTH: ${RANKD_PASSWORD}
    depends_on:
      rankd:
        condition: service_healthy

volumes:
  rankd-data:
  rankd-config:
