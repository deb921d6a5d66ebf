export interface Spend {
  tokens: number;
  usd: number;
}

/** The study has spent what it was allowed. It can be resumed with a higher limit. */
export class BudgetError extends Error {
  override readonly name = 'BudgetError';
}

/** A study's limits on spending. Calls in flight when one is reached still finish, and are kept. */
export class Budget {
  constructor(
    private readonly limits: Partial<Spend>,
    private readonly spent: Spend,
  ) {}

  check(): void {
    const { tokens = Infinity, usd = Infinity } = this.limits;
    if (this.spent.tokens >= tokens) {
      throw new BudgetError(`The limit of ${tokens} tokens is used up. Resume with a higher --tokens.`);
    }
    if (this.spent.usd >= usd) {
      throw new BudgetError(`The limit of $${usd} is used up. Resume with a higher --usd.`);
    }
  }

  charge({ tokens, usd }: Spend): void {
    this.spent.tokens += tokens;
    this.spent.usd += usd;
  }
}
