# The default sandbox image. Any Debian or Ubuntu image will do as a base: `tackroom image build --from`.
ARG BASE=debian:bookworm-slim
FROM ${BASE}

RUN apt-get update \
 && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends \
      bash bc ca-certificates curl diffutils file gawk git jq less nodejs patch procps \
      python3 python-is-python3 python3-pip python3-pytest python3-venv \
      ripgrep sqlite3 tzdata unzip xxd zip \
 && rm -rf /var/lib/apt/lists/*

# Some base images already have a user with this id.
RUN getent passwd 1000 || useradd --uid 1000 --home-dir /tmp --no-create-home --shell /bin/bash agent

# Debian's pip would refuse to install outside a virtual environment, even into a home folder that is thrown away.
ENV PIP_BREAK_SYSTEM_PACKAGES=1

WORKDIR /workspace
