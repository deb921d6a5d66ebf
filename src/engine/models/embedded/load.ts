import { availableParallelism, totalmem } from 'node:os';
import { basename } from 'node:path';
import { pathToFileURL } from 'node:url';
import { InputError, messageOf } from '../../errors.ts';
import { formatBytes } from '../../figures.pure.ts';
import type { Llama, Model, Runtime, Sequence } from './llama.ts';
import type { Launch, Loaded } from './protocol.ts';
import { chatTemplate } from './template.ts';

const USUAL_CONTEXT = 16_384;
const USUAL_SLOTS = 8;
/** Of the memory that the weights leave. The rest is for the sandboxes and the user's other programs. */
const MEMORY_SHARE = 1 / 3;
export const BATCH_TOKENS = 256;

export interface LoadedModel {
  runtime: Runtime;
  llama: Llama;
  model: Model;
  sequences: Sequence[];
  render: ReturnType<typeof chatTemplate>;
  loaded: Loaded;
}

export async function loadModel(launch: Launch): Promise<LoadedModel> {
  const runtime = (await import(pathToFileURL(launch.runtime).href)) as Runtime;
  let complaint = '';
  const llama = await runtime.getLlama({
    build: 'never',
    progressLogs: false,
    logger(level, message) {
      if (level === 'error') complaint ||= message.trim();
    },
  });
  const name = basename(launch.file);
  const model = await llama
    .loadModel({
      modelPath: launch.file,
      gpuLayers: { fitContext: { contextSize: launch.context ?? USUAL_CONTEXT } },
      // Without it, a model with a sliding window must read a prompt again whenever its end changes.
      defaultContextSwaFullCache: true,
    })
    .catch((error: unknown) => {
      throw new InputError(
        `${name} could not be loaded: ${complaint || messageOf(error)}. Download it again, or choose another model.`,
      );
    });
  const { general, tokenizer } = model.fileInfo.metadata;
  const template = tokenizer.chat_template;
  if (!template)
    throw new InputError(
      `${name} has no chat template. Choose a model that was tuned to follow instructions.`,
    );

  const context = Math.min(launch.context ?? USUAL_CONTEXT, model.trainContextSize);
  const slots = await slotsThatFit(llama, model, context, launch);
  const batched = await model.createContext({
    contextSize: context,
    sequences: slots,
    batchSize: BATCH_TOKENS,
    // The runtime would take four threads even on two cores, where they wait on each other and crawl.
    threads: Math.min(llama.cpuMathCores, availableParallelism()),
    batching: {
      // llama.cpp evaluates sequences together only if they come in order. Each gives its number as its priority.
      itemPrioritizationStrategy: ({ items }) =>
        items
          .toSorted((a, b) => a.evaluationPriority - b.evaluationPriority)
          .map((item) => ({ item, processAmount: item.tokens.length })),
    },
  });
  return {
    runtime,
    llama,
    model,
    sequences: Array.from({ length: slots }, () => batched.getSequence()),
    render: chatTemplate(template),
    loaded: {
      device: llama.gpu || 'CPU',
      context,
      slots,
      parameters: model.fileInsights.totalParameters,
      label: [general.name, general.size_label, name].filter(Boolean).join(' '),
      tools: /\btool_calls\b/.test(template),
    },
  };
}

async function slotsThatFit(llama: Llama, model: Model, context: number, launch: Launch): Promise<number> {
  const spare = totalmem() - model.size;
  const { free: vram } = await llama.getVramState();
  for (let slots = launch.slots ?? USUAL_SLOTS; ; slots--) {
    const { cpuRam, gpuVram } = await model.fileInsights.estimateContextResourceRequirementsV2({
      contextSize: context,
      sequences: slots,
      modelGpuLayers: model.gpuLayers,
      swaFullCache: true,
    });
    if (gpuVram <= vram && cpuRam <= spare * (slots > 1 && !launch.slots ? MEMORY_SHARE : 1)) return slots;
    if (slots === 1) {
      throw new InputError(
        `${basename(launch.file)} needs ${formatBytes(model.size + cpuRam + gpuVram)} of memory with a context of ${context} tokens, which is more than this machine has free. Give its provider a smaller context, or choose a smaller model.`,
      );
    }
  }
}
