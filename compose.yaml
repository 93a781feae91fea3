services:
  turnkeeper:
    build: .
    env_file: .env
    environment:
      TURNKEEPER_DATA: /data
    volumes:
      - data:/data
    restart: unless-stopped
    logging:
      options:
        max-size: 10m
        max-file: "3"

volumes:
  data:
