// Just enough of the binary encoding to make files for the page.

export function long(value) {
  const bytes = [];
  let rest = value * 2;
  for (; rest > 127; rest >>= 7) bytes.push((rest & 127) | 128);
  return Buffer.from([...bytes, rest]);
}

export const text = (value) => Buffer.concat([long(Buffer.byteLength(value)), Buffer.from(value)]);

/** An uncompressed container file, with up to 1,000 of the encoded `records` in each block. */
export function container(schema, records) {
  const sync = Buffer.alloc(16, 7);
  const parts = [Buffer.from("Obj\x01"), long(1), text("avro.schema"), text(schema), long(0), sync];
  for (let start = 0; start < records.length; start += 1000) {
    const block = records.slice(start, start + 1000);
    const bytes = Buffer.concat(block);
    parts.push(long(block.length), long(bytes.length), bytes, sync);
  }
  return Buffer.concat(parts);
}
