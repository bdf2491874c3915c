import { errorData } from '../errors.js';
import type { ThreadCall, ThreadReply } from './threads.js';

const modules = new Map<string, Record<string, (input: unknown) => unknown>>();

export default async function call({ url, name, input }: ThreadCall): Promise<ThreadReply> {
  try {
    const module = modules.get(url) ?? (await import(url));
    modules.set(url, module);
    return { output: await module[name](input) };
  } catch (error) {
    const { syscall, code } = error as NodeJS.ErrnoException;
    return { error: errorData(error), systemCode: syscall && code };
  }
}
