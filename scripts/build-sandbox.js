export async function buildSandboxPrograms() {}
