export interface CodeBlock {
  /** In lower case, and empty if the fence names none. */
  language: string;
  code: string;
}

const FENCED = /^([ \t]*)(`{3,})[ \t]*([^\s`]*)[^\n`]*\n([^]*?)^[ \t]*\2`*[ \t]*$/gm;

/** The closed, fenced code blocks of some Markdown, each once. One in a list loses the list's indent. */
export function codeBlocksIn(markdown: string): CodeBlock[] {
  const blocks = Array.from(markdown.matchAll(FENCED), ([, indent = '', , language = '', code = '']) => ({
    language: language.toLowerCase(),
    code: code.replace(new RegExp(`^[ \\t]{0,${indent.length}}`, 'gm'), ''),
  })).filter(({ code }) => code.trim());
  return [...new Map(blocks.map((block) => [block.code, block])).values()];
}
