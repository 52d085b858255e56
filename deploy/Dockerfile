# Two images, for gateways and workers alike. From the repository's root:
#   docker build -f deploy/Dockerfile -t gazeway:0.3.0 .
#   docker build -f deploy/Dockerfile -t gazeway-gpu:0.3.0 --target gpu .

# Empty, unless `--build-context model-files=FOLDER` brings the models' files from elsewhere.
FROM scratch AS model-files

FROM python:3.11-slim-bookworm AS base
# `--build-arg GAZEWAY_DETECT=yawns` builds without the models for phones, smoking and belts.
ARG GAZEWAY_DETECT=all
ENV PATH=/opt/gazeway/bin:$PATH \
    GAZEWAY_DATA_DIR=/data \
    GAZEWAY_DETECT=$GAZEWAY_DETECT \
    GAZEWAY_MODEL_DIR=/opt/models \
    PIP_NO_CACHE_DIR=1 \
    PYTHONUNBUFFERED=1

FROM base AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/gazeway \
    && /opt/gazeway/bin/pip install --constraint constraints.txt ".[postgres]"
# It fails if a model is missing, since a container can fetch none.
RUN --mount=from=model-files,target=/files \
    if [ -n "$(ls /files)" ]; then gazeway models --from /files; fi \
    && gazeway models --fetch

# CUDA and cuDNN come as wheels, and NVIDIA's container runtime adds the driver.
FROM build AS build-gpu
RUN deploy/install-gpu.sh /opt/gazeway/bin/python

FROM base AS runtime
# Debian drops a version with each security fix, so a pin would break the build.
# hadolint ignore=DL3008
RUN apt-get update \
    && apt-get install -y --no-install-recommends libimage-exiftool-perl \
    && rm -rf /var/lib/apt/lists/*
RUN useradd --uid 10001 --home-dir /data gazeway && install -d -m 700 -o gazeway /data
COPY --from=build /opt/models /opt/models
USER 10001
WORKDIR /data
ENTRYPOINT ["gazeway"]

FROM runtime AS gpu
ENV NVIDIA_DRIVER_CAPABILITIES=compute,utility
COPY --from=build-gpu /opt/gazeway /opt/gazeway
HEALTHCHECK --interval=10s --start-period=120s \
    CMD ["sh", "-c", "find /tmp/ready -mmin -0.5 | grep -q ."]
CMD ["worker", "--device", "cuda", "--heartbeat", "/tmp"]

FROM runtime AS cpu
COPY --from=build /opt/gazeway /opt/gazeway
EXPOSE 8000
HEALTHCHECK --interval=10s --timeout=10s --start-period=60s \
    CMD ["python", "-c", "from urllib.request import urlopen; urlopen('http://127.0.0.1:8000/readyz')"]
CMD ["serve", "--host", "0.0.0.0"]
