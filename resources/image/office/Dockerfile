# The sandbox image for tasks that read and write documents: `tackroom image build --office`.
ARG BASE=tackroom-sandbox
FROM ${BASE}

RUN apt-get update \
 && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends \
      fonts-liberation libreoffice-calc-nogui libreoffice-impress-nogui libreoffice-writer-nogui \
      pandoc poppler-utils python3-matplotlib python3-pandas python3-pip python3-xlrd \
 && rm -rf /var/lib/apt/lists/*

# Debian has no python-pptx or pdfplumber, and its python-docx and openpyxl are years old.
RUN PIP_BREAK_SYSTEM_PACKAGES=1 pip install --no-cache-dir \
      'openpyxl==3.1.*' 'pdfplumber==0.11.*' 'python-docx==1.*' 'python-pptx==1.*' 'reportlab==4.*'
