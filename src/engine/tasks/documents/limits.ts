export const MEBIBYTE = 2 ** 20;

export const DOCUMENT_LIMITS = {
  fileMebibytes: 64,
  /** Everything inside an Office file or a PDF, once decompressed. */
  unpackedMebibytes: 128,
  /** The XML inside an Office file, which takes many times its size to parse. */
  xmlMebibytes: 32,
  /** Files inside an Office file, or streams inside a PDF. */
  parts: 10_000,
  cells: 2_000_000,
  pages: 2000,
};
