/**
 * A resource with only the fields that differ, and its update mask. A colleague's change to another
 * field then stands.
 */
export function changesTo<T extends { name: string }, After extends Partial<T>>(
  before: T,
  after: After,
): [changed: Partial<After>, updateMask: { paths: string[] }] {
  const changed = Object.entries(after).filter(
    ([field, value]) => before[field as keyof T] !== value,
  );
  const paths = changed.map(([field]) =>
    field.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`),
  );
  return [{ ...Object.fromEntries(changed), name: before.name } as Partial<After>, { paths }];
}
