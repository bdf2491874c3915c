/** Always this long, so that a file's header can be written again once its rows are counted. */
export const NPY_HEADER_BYTES = 128;

/** The start of a NumPy file that holds a float32 matrix, row by row. */
export function npyHeader(rows: number, columns: number): Buffer {
  const header = Buffer.alloc(NPY_HEADER_BYTES, ' ');
  header.write('\x93NUMPY\x01\x00', 'latin1');
  header.writeUInt16LE(NPY_HEADER_BYTES - 10, 8);
  header.write(`{'descr': '<f4', 'fortran_order': False, 'shape': (${rows}, ${columns}), }`, 10);
  header.write('\n', NPY_HEADER_BYTES - 1);
  return header;
}
