FROM python:3.12-slim
ENV PYTHONUNBUFFERED=1 POLYPSPOT_DATA=/data
WORKDIR /app
COPY requirements.txt .
RUN pip install --no-cache-dir -r requirements.txt
COPY pyproject.toml README.md ./
COPY scoring scoring
COPY survey survey
COPY frontend frontend
RUN pip install --no-cache-dir --no-deps . \
    && useradd --system --create-home polypspot \
    && install -d -o polypspot -m 700 /data
USER polypspot
WORKDIR /data
CMD ["polypspot", "serve", "--host", "0.0.0.0"]
