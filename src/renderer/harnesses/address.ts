/** Any stored harness, read-only: at a file, or as a diff against another. */
export function harnessAddress(
  tree: string,
  { file, against }: { file?: string; against?: string | null } = {},
): string {
  const query = new URLSearchParams({ ...(against && { against }), ...(file && { file }) });
  return `/harnesses/tree/${tree}${query.size ? `?${query.toString()}` : ''}`;
}
