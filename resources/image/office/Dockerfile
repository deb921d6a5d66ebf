# The sandbox image for tasks that read and write documents: `tackroom image build --office`.
ARG BASE=tackroom-sandbox
FROM ${BASE}

RUN apt-get update \
 && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends \
      fonts-liberation libreoffice-calc-nogui libreoffice-impress-nogui libreoffice-writer-nogui \
      pandoc poppler-utils python3-matplotlib python3-pandas python3-pip python3-xlrd \
 && rm -rf /var/lib/apt/lists/*

# The document libraries. Debian has no python-pptx; pandoc and LibreOffice write slides.
RUN apt-get update \
 && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends \
      python3-docx python3-openpyxl python3-pdfminer python3-reportlab python3-xlsxwriter \
 && rm -rf /var/lib/apt/lists/*
