// The thread that holds a worker's QuickJS. Only strings cross in or out.
import { readFileSync } from 'node:fs';
import { parentPort, receiveMessageOnPort, workerData } from 'node:worker_threads';
import { newQuickJSWASMModuleFromVariant, newVariant, RELEASE_SYNC } from 'quickjs-emscripten';
import { MIB } from '../protocol.ts';
import type { SystemLink } from './script-host.ts';

const MEMORY_BYTES = 256 * MIB;
const PAGE_BYTES = 64 * 1024;
const { port, answered } = workerData as SystemLink;

const quickjs = await newQuickJSWASMModuleFromVariant(
  newVariant(RELEASE_SYNC, {
    wasmModule: new WebAssembly.Module(readFileSync(new URL('quickjs.wasm', import.meta.url))),
    // QuickJS's own limit misses large blocks in this build.
    wasmMemory: new WebAssembly.Memory({ initial: 256, maximum: MEMORY_BYTES / PAGE_BYTES }),
  }),
);
const runtime = quickjs.newRuntime({ maxStackSizeBytes: MIB / 2 });
const vm = runtime.newContext();

const system = vm.newFunction('system', (call) => {
  Atomics.store(answered, 0, 0);
  port.postMessage(vm.getString(call));
  Atomics.wait(answered, 0, 0);
  return vm.newString(String(receiveMessageOnPort(port)?.message));
});
const answer = vm.newFunction('answer', (kind, text) => {
  const value = vm.getString(text);
  parentPort?.postMessage(vm.getString(kind) === 'json' ? { json: value } : { error: value });
});
vm.setProp(vm.global, '__system', system);
vm.setProp(vm.global, '__answer', answer);
vm.unwrapResult(vm.evalCode(readFileSync(new URL('quickjs-prelude.js', import.meta.url), 'utf8')));
const receive = vm.getProp(vm.global, '__receive');
const runTimer = vm.getProp(vm.global, '__runTimer');

parentPort?.on('message', (text: string) => {
  vm.newString(text).consume((handle) => vm.unwrapResult(vm.callFunction(receive, vm.undefined, handle)));
  do vm.unwrapResult(runtime.executePendingJobs());
  while (vm.dump(vm.unwrapResult(vm.callFunction(runTimer, vm.undefined))));
});
