export const harnesses = {};
