# Gazeway on one machine: `make secrets`, then `docker compose up --build --detach`.
# docs/reference/deploy.md explains the profiles `gpu` and `turn`.
name: gazeway

x-service: &service
  restart: unless-stopped
  networks: [inside]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging:
    driver: local # which rotates its files

x-gazeway: &gazeway
  <<: *service
  image: gazeway:0.3.0
  pull_policy: never # it is built here
  init: true
  read_only: true

x-s3-user: &s3-user
  AWS_ACCESS_KEY_ID: gazeway
  AWS_SECRET_ACCESS_KEY: ${S3_SECRET:?run make secrets}

x-shared: &shared
  <<: *s3-user
  AWS_ENDPOINT: http://s3:8333
  AWS_ALLOW_HTTP: "true"
  GAZEWAY_STORAGE_URL: s3://gazeway
  GAZEWAY_REDIS_URL: redis://:${REDIS_PASSWORD:?run make secrets}@redis:6379
  GAZEWAY_LOG_LEVEL:

x-worker: &worker
  <<: *gazeway
  environment: *shared
  volumes: [/tmp] # on disk, as a clip that is no MP4 is copied there to read its GPS
  stop_grace_period: 130s # to finish its job, or find that it hangs
  depends_on:
    gateway: {condition: service_healthy} # which thus stops last, and stores their results
  healthcheck:
    test: [CMD-SHELL, find /tmp/ready -mmin -0.5 | grep -q .]
    interval: 10s
    start_period: 120s

services:
  gateway:
    <<: *gazeway
    build: {context: ., dockerfile: deploy/Dockerfile, target: cpu}
    command: [serve, --host, 0.0.0.0, --workers, "0"]
    environment:
      <<: *shared
      GAZEWAY_API_KEY: ${GAZEWAY_API_KEY:?run make secrets}
      GAZEWAY_DATABASE_URL: postgresql://gazeway:${POSTGRES_PASSWORD:?run make secrets}@postgres/gazeway
      GAZEWAY_ICE_SERVERS: ${TURN_HOST:+turn:${TURN_HOST}:3478?transport=udp}
      GAZEWAY_TURN_SECRET: ${TURN_SECRET:?run make secrets}
      GAZEWAY_MEDIAMTX_SECRET: ${MEDIAMTX_SECRET:?run make secrets}
      GAZEWAY_MEDIAMTX_API: http://mediamtx:9997
      GAZEWAY_MEDIAMTX_RTSP: rtsp://mediamtx:8554
      GAZEWAY_MAX_BACKLOG:
      GAZEWAY_MAX_REQUESTS_PER_SECOND:
      GAZEWAY_MAX_SILENCE_SECONDS:
      GAZEWAY_MAX_STREAMS:
      GAZEWAY_MAX_UPLOAD_BYTES:
      GAZEWAY_SIGN_IN_ALLOW:
      GAZEWAY_WEBHOOK_ALLOW:
      GAZEWAY_FETCH_ALLOW:
    networks: [inside, edge]
    ports: ["${LISTEN:-127.0.0.1:8000}:8000"] # plain HTTP, for a proxy that adds TLS
    volumes: [/tmp] # on disk, as a driver's export may hold video
    stop_grace_period: 30s
    depends_on:
      postgres: {condition: service_healthy}
      redis: {condition: service_healthy}
      s3: {condition: service_healthy}

  worker-onnx:
    <<: *worker
    command: [worker, --backend, onnx, --device, cpu, --heartbeat, /tmp]
    scale: ${ONNX_WORKERS:-2}

  worker-forest:
    <<: *worker
    command: [worker, --backend, forest, --device, cpu, --heartbeat, /tmp]
    scale: ${FOREST_WORKERS:-1}

  worker-gpu:
    <<: *worker
    profiles: [gpu]
    image: gazeway-gpu:0.3.0
    build: {context: ., dockerfile: deploy/Dockerfile, target: gpu}
    command: [worker, --device, cuda, --processes, "${GPU_DECODERS:-4}", --heartbeat, /tmp]
    deploy:
      resources:
        reservations:
          devices: [{driver: nvidia, count: 1, capabilities: [gpu]}]

  redis:
    <<: *service
    image: redis:8.2-alpine
    user: redis
    # Nothing is saved: live video only passes through, and the gateway sends lost jobs again.
    command: [sh, -c, 'exec redis-server --save "" --requirepass "$$REDISCLI_AUTH"']
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?run make secrets}
    healthcheck:
      test: [CMD-SHELL, redis-cli ping | grep -q PONG]
      interval: 5s

  postgres:
    <<: *service
    image: postgres:17-alpine
    user: postgres
    environment:
      POSTGRES_USER: gazeway
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?run make secrets}
    volumes: ["postgres:/var/lib/postgresql/data"]
    shm_size: 256mb
    stop_grace_period: 60s
    healthcheck:
      # By TCP, which stays closed while the image sets the database up.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, gazeway]
      interval: 5s
      start_period: 60s

  s3:
    <<: *service
    image: chrislusf/seaweedfs:4.18
    user: "1000:1000"
    entrypoint: [weed]
    command: [server, -options=/etc/seaweedfs.conf, -dir=/data, -s3.ip.bind=0.0.0.0]
    environment: *s3-user
    volumes: ["s3:/data", "./deploy/seaweedfs.conf:/etc/seaweedfs.conf:ro"]
    stop_grace_period: 45s
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8333/healthz"]
      interval: 5s
      start_period: 60s

  mediamtx:
    <<: *service
    image: bluenviron/mediamtx:1.17.1 # which holds no program that could check its health
    user: "65534:65534"
    read_only: true
    environment:
      MTX_AUTHHTTPADDRESS: http://mediamtx:${MEDIAMTX_SECRET:?run make secrets}@gateway:8000/mediamtx/auth
    networks: [edge]
    ports:
      - ${PUSH_LISTEN:-127.0.0.1}:1935:1935 # RTMP
      - ${PUSH_LISTEN:-127.0.0.1}:8554:8554 # RTSP
      - ${PUSH_LISTEN:-127.0.0.1}:8890:8890/udp # SRT
    volumes: ["./deploy/mediamtx.yml:/mediamtx.yml:ro"]

  turn:
    <<: *service
    profiles: [turn]
    image: coturn/coturn:4.6.3
    user: nobody
    cap_add: [NET_BIND_SERVICE] # its program has this file capability, and will not start without
    # Through a file, since every user of the machine can read a command line.
    entrypoint: [sh, -ec]
    command:
      - |
        echo "static-auth-secret=$$TURN_SECRET" | cat /etc/turnserver.conf - >/tmp/turnserver.conf
        exec turnserver -c /tmp/turnserver.conf
    environment:
      TURN_SECRET: ${TURN_SECRET:?run make secrets}
    networks: [edge]
    ports: ["3478:3478/udp"]
    tmpfs: [/tmp]
    volumes: ["./deploy/turnserver.conf:/etc/turnserver.conf:ro"]
    healthcheck:
      test: [CMD, timeout, "3", turnutils_stunclient, 127.0.0.1]
      interval: 10s

networks:
  inside:
    internal: true # no way in or out
  edge:
    ipam:
      config: [{subnet: 172.29.87.0/28}] # also in deploy/turnserver.conf

volumes:
  postgres:
  s3:
