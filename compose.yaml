services:
  ingo:
    build: .
    env_file: .env  # the tokens, and any other INGO_* settings
    volumes:
      - data:/data
      - keys:/keys
    restart: unless-stopped
    init: true
    stop_grace_period: 30s
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]

volumes:
  data:
  keys:
