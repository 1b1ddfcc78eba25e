# docker compose up --build, in this folder, runs the server alone. Add --profile tls, bots,
# postgres or monitoring for the rest. Settings go in .env: see example.env.
name: tallyho

x-tallyho: &tallyho
  image: tallyho
  build: ..
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

services:
  server:
    <<: *tallyho
    restart: unless-stopped
    env_file:
      - { path: .env, required: false }
    environment:
      TALLYHO_WEB_LISTEN: ${TALLYHO_WEB_LISTEN:-0.0.0.0:27962}
      TALLYHO_WEB_TRUSTED_PROXIES: ${TALLYHO_WEB_TRUSTED_PROXIES:-172.27.96.10}
    networks:
      default:
      proxy: { aliases: [web-port] }
    ports:
      - 27960:27960/udp
      - ${WEB_PORT:-27962}:27962
      - 127.0.0.1:27961:27961
    volumes:
      - data:/var/lib/tallyho
    tmpfs: [/tmp]
    logging:
      driver: local
    depends_on:
      postgres: { condition: service_healthy, required: false }

  caddy:
    image: docker.io/library/caddy:2
    profiles: [tls]
    restart: unless-stopped
    environment:
      DOMAIN: ${DOMAIN:-localhost}
      WEB_PORT_ADDRESS: web-port:27962
    networks:
      default:
      # Fixed, so that the server can believe this container's X-Forwarded-For and no other's.
      proxy: { ipv4_address: 172.27.96.10 }
    ports: ["80:80", "443:443"]
    volumes:
      - ./caddy:/etc/caddy:ro
      - caddy:/data

  bots:
    <<: *tallyho
    image: tallyho-bots
    profiles: [bots]
    entrypoint: [tallyho-client, bots, --connect, "127.0.0.1:27960", --behaviour, play]
    command: [--count, "${BOTS:-16}", --seconds, "${BOT_SECONDS:-3600}"]
    # On the server's own loopback, where the limits for one address do not apply.
    network_mode: service:server
    healthcheck: { disable: true }
    depends_on:
      server: { condition: service_healthy }

  postgres:
    image: docker.io/library/postgres:17
    profiles: [postgres]
    restart: unless-stopped
    environment:
      POSTGRES_USER: tallyho
      POSTGRES_PASSWORD: ${PGPASSWORD:-}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, which stays closed while the image sets up a new database.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, tallyho]
      interval: 2s
      retries: 30

  prometheus:
    image: docker.io/prom/prometheus:v3.5.0
    profiles: [monitoring]
    restart: unless-stopped
    ports:
      - 127.0.0.1:9090:9090
    volumes:
      - ./prometheus:/etc/prometheus:ro
      - prometheus:/prometheus

  grafana:
    image: docker.io/grafana/grafana:12.1.0
    profiles: [monitoring]
    restart: unless-stopped
    environment:
      # Whoever can reach this machine's loopback may look, and there is no password to guess.
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_SECURITY_DISABLE_INITIAL_ADMIN_CREATION: "true"
    ports:
      - 127.0.0.1:3000:3000
    volumes:
      - ./grafana:/etc/grafana/provisioning:ro
    depends_on: [prometheus]

networks:
  proxy:
    internal: true
    ipam:
      config: [{ subnet: 172.27.96.0/28 }]

volumes:
  caddy:
  data:
  postgres:
  prometheus:
