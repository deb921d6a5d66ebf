import type { Duplex } from 'node:stream';
import { messageOf } from '../engine/errors.ts';
import { FrameDecoder, writeFrame } from './frames.ts';
import type { CommandOptions, Machine } from './machine.ts';
import type { Reply, Request, TunnelMessage, TunnelOpened } from './protocol.ts';
import { splice, Tunnels } from './tunnels.ts';
import { ScriptWorker } from './worker.ts';
import { Workspace } from './workspace.ts';

const WORKER_START_MS = 30_000;
const MESSAGE_CHARS = 4000;

interface Outcome {
  value?: unknown;
  body?: Uint8Array;
}

/** Answers the host's requests on stdin and stdout, and exits when the host lets go. */
export function serve(machine: Machine): void {
  const workspace = new Workspace(machine.disk);
  const commands = new Map<number, AbortController>();
  const workers = new Map<number, ScriptWorker>();
  const tunnels = new Tunnels(reply);
  let lastTunnel = 0;

  function reply(header: Reply | TunnelOpened | TunnelMessage, body?: Uint8Array): void {
    writeFrame(process.stdout, header, body);
  }

  function accept(socket: Duplex, port: number): void {
    reply({ tunnel: ++lastTunnel, event: 'open', port });
    const tunnel = tunnels.add(lastTunnel);
    splice(socket, tunnel);
    splice(tunnel, socket);
  }

  async function perform(id: number, request: Request, body: Buffer): Promise<Outcome> {
    switch (request.op) {
      case 'hello':
        return {};
      case 'exec': {
        const controller = new AbortController();
        commands.set(id, controller);
        const { timeoutMs, env, streamed } = request;
        const options: CommandOptions = { stdin: body, timeoutMs, env, signal: controller.signal };
        if (streamed) options.onOutput = (stream, bytes) => reply({ id, type: 'part', value: stream }, bytes);
        return { value: await machine.exec(request.command, options).finally(() => commands.delete(id)) };
      }
      case 'abort':
        commands.get(request.target)?.abort();
        return {};
      case 'write': {
        let offset = 0;
        for (const { path, size, executable } of request.files) {
          await workspace.write(path, body.subarray(offset, offset + size), executable);
          offset += size;
        }
        return {};
      }
      case 'read':
        return { body: await workspace.read(request.path) };
      case 'collect':
        for await (const entry of workspace.collect(request.folder)) {
          const { bytes, ...value } = { bytes: undefined, ...entry };
          reply({ id, type: 'part', value }, bytes);
        }
        return {};
      case 'changes':
        return { value: await workspace.changes() };
      case 'list': {
        const entries = await workspace.list(JSON.parse(body.toString()) as string[]);
        return { body: Buffer.from(JSON.stringify(entries)) };
      }
      case 'listen':
        return { value: await machine.listen(request.port, accept) };
      case 'set-environment':
        Object.assign(process.env, request.env);
        return {};
      case 'start-worker': {
        const worker = new ScriptWorker(machine);
        workers.set(id, worker);
        await worker.call(request.source, WORKER_START_MS);
        return { value: id };
      }
      case 'call-worker': {
        const json = await workers.get(request.worker)?.call(body.toString(), request.timeoutMs);
        return { body: Buffer.from(json ?? '') };
      }
    }
  }

  const decoder = new FrameDecoder();
  process.stdin.on('data', (chunk: Buffer) => {
    for (const frame of decoder.push(chunk)) {
      const header = frame.header as (Request & { id: number }) | TunnelMessage;
      if ('tunnel' in header) {
        tunnels.receive(header, frame.body);
        continue;
      }
      const { id, ...request } = header;
      perform(id, request, frame.body).then(
        ({ value, body }) => reply({ id, type: 'done', value }, body),
        (error: unknown) => reply({ id, type: 'failed', message: messageOf(error).slice(0, MESSAGE_CHARS) }),
      );
    }
  });
  process.stdin.on('close', () => process.exit());
}
