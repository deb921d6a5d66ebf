import { createHash } from 'node:crypto';
import { createReadStream, existsSync, statSync } from 'node:fs';
import { mkdir, open, rename, rm, statfs } from 'node:fs/promises';
import { basename, dirname } from 'node:path';
import { EnvHttpProxyAgent, fetch, type Response } from 'undici';
import { z } from 'zod';
import { InputError, messageOf, OutageError } from '../../errors.ts';
import { formatBytes } from '../../figures.pure.ts';
import { asDiskOutage } from '../../store/disk.ts';
import { tryLock } from '../../store/lock.ts';
import { listed } from '../../text.pure.ts';
import type { PullProgress } from '../chat.ts';
import { rootCause } from '../http.ts';
import { cacheFolder, type HubFile } from './files.ts';
import { requireMemory } from './gguf.ts';

const REPORT_MS = 200;

const treeSchema = z.array(
  z.object({
    path: z.string(),
    lfs: z.object({ oid: z.string().regex(/^[\da-f]{64}$/), size: z.int() }).optional(),
  }),
);

interface Listed {
  path: string;
  size: number;
  sha256: string;
}

/** Downloads a model to `path`. One that is stopped goes on from there the next time. */
export async function* download(
  hub: HubFile,
  path: string,
  signal: AbortSignal,
): AsyncGenerator<PullProgress> {
  const folder = dirname(path);
  await mkdir(folder, { recursive: true });
  const unlock = tryLock({ dir: cacheFolder() }, basename(path));
  if (!unlock) throw new InputError(`${hub.repository} is already being downloaded. Wait for that to end.`);
  const dispatcher = new EnvHttpProxyAgent();
  const get = (address: string, headers = {}): Promise<Response> =>
    hubAnswer(
      hub,
      fetch(`${hubUrl()}/${address}`, { headers: { ...authorization(), ...headers }, signal, dispatcher }),
    );

  try {
    const listing = await get(`api/models/${hub.repository}/tree/main?recursive=true`);
    const { path: name, size, sha256 } = fileIn(treeSchema.parse(await listing.json()), hub);
    // Named by its hash, so that a part of an older upload is never continued.
    const part = `${path}.${sha256.slice(0, 12)}.part`;
    let completed = existsSync(part) ? statSync(part).size : 0;
    requireMemory(name, size);
    await requireDisk(folder, name, size - completed);

    if (completed < size) {
      const address = `${hub.repository}/resolve/main/${name.split('/').map(encodeURIComponent).join('/')}`;
      const { status, body } = await get(address, completed ? { range: `bytes=${completed}-` } : {});
      if (status !== 206) completed = 0;
      const file = await open(part, completed ? 'a' : 'w');
      try {
        let reported = -Infinity;
        for await (const bytes of (body ?? []) as AsyncIterable<Uint8Array>) {
          await file.appendFile(bytes);
          completed += bytes.length;
          if (performance.now() - reported < REPORT_MS) continue;
          reported = performance.now();
          yield { status: `Downloading ${name}`, completed, total: size };
        }
      } finally {
        await file.close();
      }
    }

    yield { status: `Checking ${name}`, completed, total: size };
    if ((await sha256Of(part, signal)) !== sha256) {
      await rm(part);
      throw new InputError(
        `The download of ${name} does not match its checksum, and was removed. Try again.`,
      );
    }
    await rename(part, path);
  } catch (thrown) {
    signal.throwIfAborted();
    const error = asDiskOutage(thrown, folder);
    if (error instanceof InputError || error instanceof OutageError) throw error;
    throw new OutageError(
      `The download of ${hub.repository} from ${hubUrl()} failed: ${messageOf(rootCause(error))}. Try again, and it goes on from where it stopped.`,
    );
  } finally {
    unlock();
    await dispatcher.destroy();
  }
}

/** Hugging Face's own clients read the same two variables. */
function hubUrl(): string {
  return ([process.env.HF_ENDPOINT].find(Boolean) ?? 'https://huggingface.co').replace(/\/+$/, '');
}

function authorization(): Record<string, string> {
  const token = process.env.HF_TOKEN;
  return token ? { authorization: `Bearer ${token}` } : {};
}

async function hubAnswer({ repository }: HubFile, asking: Promise<Response>): Promise<Response> {
  const response = await asking;
  if (response.ok) return response;
  if (![401, 403, 404].includes(response.status)) throw new Error(`it answered ${response.status}`);
  throw new InputError(
    `${hubUrl()} does not offer ${repository} (${response.status}). Check its name, and set HF_TOKEN if it needs an account. A GGUF file that you already have is named as in embedded/./my.gguf.`,
  );
}

function fileIn(tree: z.infer<typeof treeSchema>, { repository, quantization }: HubFile): Listed {
  // `mmproj` files hold the part of a model that sees images.
  const models = tree.flatMap(({ path, lfs }) =>
    lfs && /\.gguf$/i.test(path) && !/mmproj/i.test(path) ? [{ path, size: lfs.size, sha256: lfs.oid }] : [],
  );
  const [found] = models
    .filter(({ path }) =>
      ['-', '.', '_'].some((mark) => path.toUpperCase().endsWith(`${mark}${quantization}.GGUF`)),
    )
    .sort((a, b) => a.path.length - b.path.length);
  if (found) return found;
  throw new InputError(
    models.length
      ? `${repository} has no single file for ${quantization}. It has ${listed(models.map(({ path }) => path))}.`
      : `${repository} holds no GGUF file. Look for a repository of the same model whose name ends in -GGUF.`,
  );
}

async function requireDisk(folder: string, name: string, bytes: number): Promise<void> {
  const { bavail, bsize } = await statfs(folder);
  if (bytes < bavail * bsize) return;
  throw new InputError(
    `${name} needs ${formatBytes(bytes)} more, and the disk that holds ${folder} has ${formatBytes(bavail * bsize)} free. Make room, or set TACKROOM_CACHE to a folder on another disk.`,
  );
}

async function sha256Of(path: string, signal: AbortSignal): Promise<string> {
  const hash = createHash('sha256');
  for await (const bytes of createReadStream(path, { signal, highWaterMark: 2 ** 22 }))
    hash.update(bytes as Buffer);
  return hash.digest('hex');
}
