# Three nodes behind Caddy. Put DOMAIN and POSTGRES_PASSWORD, of letters and digits, in .env beside this file.
name: synapse

x-node: &node
  build: ..
  restart: unless-stopped
  depends_on:
    postgres: { condition: service_healthy }
    nats: { condition: service_started }
  environment:
    SYNAPSE_HUB_PUBLIC_URL: https://${DOMAIN:?}
    SYNAPSE_HUB_DATABASE_URL: postgres://synapse:${POSTGRES_PASSWORD:?}@postgres/synapse
    SYNAPSE_HUB_NATS_URL: nats://nats:4222
    # Nodes on several machines need s3://… instead.
    SYNAPSE_HUB_FILES_URL: file:///files
    SYNAPSE_HUB_TRUSTED_PROXIES: 172.28.76.0/24
  volumes: ["files:/files"]

services:
  node1: *node
  node2: *node
  node3: *node

  caddy:
    image: caddy:2
    restart: unless-stopped
    environment: { DOMAIN: "${DOMAIN:?}" }
    ports: ["80:80", "443:443"]
    volumes: ["./Caddyfile:/etc/caddy/Caddyfile:ro", "certificates:/data"]

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment: { POSTGRES_USER: synapse, POSTGRES_PASSWORD: "${POSTGRES_PASSWORD:?}" }
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=synapse]
      interval: 2s
      retries: 30
    volumes: ["database:/var/lib/postgresql/data"]

  nats:
    image: nats:2
    restart: unless-stopped

networks:
  default:
    ipam:
      config: [{ subnet: 172.28.76.0/24 }]

volumes:
  certificates:
  database:
  files:
