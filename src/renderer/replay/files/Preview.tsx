import { type ReactNode, useCallback, useMemo } from 'react';
import type { Document } from '../../../engine/tasks/documents/document.ts';
import { Loading, Markdown } from '../../ui/index.ts';
import shared from '../shared.module.css';
import styles from './files.module.css';

const POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:";

/** The sandbox stops scripts and the policy stops requests. Links and connection hints answer to neither. */
function inert(html: string): string {
  const page = new DOMParser().parseFromString(html, 'text/html');
  for (const element of page.querySelectorAll(
    'script, link, base, meta, iframe, frame, object, embed, template, noscript',
  )) {
    element.remove();
  }
  for (const link of page.querySelectorAll('a, area')) {
    link.removeAttribute('href');
    link.removeAttribute('xlink:href');
  }
  for (const image of page.querySelectorAll('img:not([src^="data:"]), source')) {
    image.removeAttribute('src');
    image.removeAttribute('srcset');
  }
  return `<!doctype html><meta http-equiv="Content-Security-Policy" content="${POLICY}">${page.documentElement.outerHTML}`;
}

function Page({ label, html }: { label: string; html: string }): ReactNode {
  const page = useMemo(() => inert(html), [html]);
  return (
    <iframe title={label} sandbox="" referrerPolicy="no-referrer" srcDoc={page} className={styles.frame} />
  );
}

function Picture({ label, bytes, type }: { label: string; bytes: Blob; type: string }): ReactNode {
  const show = useCallback(
    (image: HTMLImageElement) => {
      const url = (image.src = URL.createObjectURL(new Blob([bytes], { type })));
      return () => URL.revokeObjectURL(url);
    },
    [bytes, type],
  );
  return <img ref={show} alt={label} className={styles.image} />;
}

interface Props {
  label: string;
  document: Document;
  /** The bytes of an image. */
  image?: Blob;
}

/** Whether a document has a look of its own, beside its lines. */
export function hasPreview(document: Document): boolean {
  return document.kind === 'text' ? document.syntax !== 'plain' : document.kind !== 'tables';
}

export function Preview({ label, document, image }: Props): ReactNode {
  switch (document.kind) {
    case 'image':
      return image ? <Picture label={label} bytes={image} type={document.mediaType} /> : <Loading />;
    case 'unreadable':
      return <p className={shared.absent}>This file cannot be shown. {document.reason}</p>;
    case 'tables':
      return null;
    case 'text':
      if (document.syntax === 'html') return <Page label={label} html={document.text} />;
      return (
        <div className={styles.prose}>
          <Markdown text={document.text} />
        </div>
      );
  }
}
