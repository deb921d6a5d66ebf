// The part of node-llama-cpp that Tackroom calls. The package is fetched on first use, so its own types are not here.

export interface Runtime {
  getLlama(options: {
    build: 'never';
    progressLogs: false;
    logger(level: string, message: string): void;
  }): Promise<Llama>;
  LlamaGrammarEvaluationState: new (options: { model: Model; grammar: Grammar }) => object;
}

export interface Llama {
  gpu: string | false;
  cpuMathCores: number;
  loadModel(options: {
    modelPath: string;
    gpuLayers: { fitContext: { contextSize?: number } };
    defaultContextSwaFullCache: boolean;
  }): Promise<Model>;
  createGrammarForJsonSchema(schema: object): Promise<Grammar>;
  getVramState(): Promise<{ free: number }>;
}

export interface Grammar {
  grammar: string;
}

export interface Metadata {
  general: {
    name?: string;
    size_label?: string;
    sampling?: { temp?: number; top_k?: number; top_p?: number };
  };
  tokenizer: { chat_template?: string };
}

export interface Model {
  size: number;
  gpuLayers: number;
  trainContextSize: number;
  fileInfo: { metadata: Metadata };
  fileInsights: {
    totalParameters: number;
    estimateContextResourceRequirementsV2(options: {
      contextSize: number;
      sequences: number;
      modelGpuLayers: number;
      swaFullCache: boolean;
    }): Promise<{ cpuRam: number; gpuVram: number }>;
  };
  tokens: {
    bos: number | null;
    bosString: string | null;
    eosString: string | null;
    shouldPrependBosToken: boolean;
  };
  tokenize(text: string, specialTokens: boolean): number[];
  detokenize(tokens: readonly number[], specialTokens: boolean): string;
  createContext(options: {
    contextSize: number;
    sequences: number;
    batchSize: number;
    threads: number;
    batching: {
      itemPrioritizationStrategy(batch: {
        items: readonly BatchItem[];
      }): { item: BatchItem; processAmount: number }[];
    };
  }): Promise<{ getSequence(): Sequence }>;
}

export interface BatchItem {
  tokens: readonly number[];
  evaluationPriority: number;
}

export interface Sampling {
  temperature: number;
  topK: number;
  topP: number;
  seed: number;
  grammarEvaluationState?: object;
}

/** The state of one conversation. */
export interface Sequence {
  contextTokens: number[];
  /** Above 0 if the state holds only the end of its tokens, as for a recurrent model or a sliding window. */
  stateCellsStartIndex: number;
  eraseContextTokenRanges(ranges: { start: number; end: number }[]): Promise<void>;
  evaluate(tokens: number[], options: Sampling & { evaluationPriority: number }): AsyncIterable<number>;
  evaluateWithoutGeneratingNewTokens(
    tokens: number[],
    options: { evaluationPriority: number },
  ): Promise<void>;
  saveStateToFile(path: string): Promise<{ fileSize: number }>;
  loadStateFromFile(path: string, consent: { acceptRisk: true }): Promise<void>;
}
