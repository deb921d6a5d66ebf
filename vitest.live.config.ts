import { defineConfig } from 'vitest/config';

/** Tests with a real model. They take as long as the model does, so `npm test` leaves them out. */
export default defineConfig({
  test: {
    include: ['tests/live/*.test.ts'],
    testTimeout: 0,
    fileParallelism: false,
    disableConsoleIntercept: true,
  },
});
