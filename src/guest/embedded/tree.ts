import type { IFileSystem } from 'just-bash';

export type TreeNode =
  | { kind: 'folder' }
  | { kind: 'link'; target: string }
  | { kind: 'file'; bytes: Uint8Array; mode: number; mtimeMs: number };

/** The sandbox's own files by absolute path, each folder before what it holds. */
export type Tree = Map<string, TreeNode>;

/** The shell and Python each have their own of these. */
export const isSystemPath = (path: string): boolean => /^\/($|(bin|dev|lib|proc|usr)(\/|$))/.test(path);

export async function readTree(fs: IFileSystem): Promise<Tree> {
  const tree: Tree = new Map();
  for (const path of fs.getAllPaths().sort()) {
    if (isSystemPath(path)) continue;
    const { isDirectory, isSymbolicLink, mode, mtime } = await fs.lstat(path);
    if (isDirectory) tree.set(path, { kind: 'folder' });
    else if (isSymbolicLink) tree.set(path, { kind: 'link', target: await fs.readlink(path) });
    else
      tree.set(path, { kind: 'file', bytes: await fs.readFileBuffer(path), mode, mtimeMs: mtime.getTime() });
  }
  return tree;
}

/** Touches only what differs between the two, so that other commands' work in the meantime survives. */
export async function applyTree(fs: IFileSystem, before: Tree, after: Tree): Promise<void> {
  const remove = (path: string): Promise<void> => fs.rm(path, { recursive: true, force: true });
  for (const [path, { kind }] of before) {
    if (after.get(path)?.kind !== kind) await remove(path);
  }
  for (const [path, node] of after) {
    if (same(node, before.get(path))) continue;
    if (node.kind === 'folder') {
      await fs.mkdir(path, { recursive: true });
    } else if (node.kind === 'link') {
      await remove(path);
      await fs.symlink(node.target, path);
    } else {
      await fs.writeFile(path, node.bytes);
      await fs.chmod(path, node.mode);
    }
  }
}

function same(a: TreeNode, b: TreeNode | undefined): boolean {
  if (a.kind === 'folder') return b?.kind === 'folder';
  if (a.kind === 'link') return b?.kind === 'link' && a.target === b.target;
  return b?.kind === 'file' && a.mode === b.mode && Buffer.compare(a.bytes, b.bytes) === 0;
}
