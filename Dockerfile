FROM python:3.11-slim
ENV PYTHONUNBUFFERED=1 POLYPSPOT_DATA=/data
# For groups with Chinese, Japanese or Korean names in figures.
RUN apt-get update \
    && apt-get install -y --no-install-recommends fonts-wqy-microhei \
    && rm -r /var/lib/apt/lists/*
WORKDIR /app
COPY requirements.txt ./
RUN pip install --no-cache-dir -r requirements.txt
COPY pyproject.toml README.md ./
COPY scoring scoring
COPY survey survey
COPY frontend frontend
COPY deploy/make_password.py ./
# A strict umask on the host would leave the files unreadable. A new volume takes its folder's owner.
RUN chmod -R a+rX . \
    && pip install --no-cache-dir --no-deps . \
    && useradd --uid 10001 --create-home polypspot \
    && install -d -o polypspot -m 700 /data \
    && install -d -o polypspot -m 755 /passwords
USER 10001
WORKDIR /data
EXPOSE 8000
CMD ["polypspot", "serve", "--host", "0.0.0.0"]
