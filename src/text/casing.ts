const DOTLESS_I_LANGUAGES = /^(tr|az)(-|$)/;

/** Whether `I` pairs with `ı` and `İ` with `i`. */
export function hasDotlessI(language: string | undefined): boolean {
  return language !== undefined && DOTLESS_I_LANGUAGES.test(language);
}

/** Lower-cases NFC text. `toLocaleLowerCase` is many times slower, and outside Turkish leaves a stray dot on `İ`. */
export function lowerCase(text: string, language: string | undefined): string {
  return (hasDotlessI(language) ? text.replaceAll('I', 'ı') : text).replaceAll('İ', 'i').toLowerCase();
}

/** The first letter in upper case and the rest in lower case. */
export function titleCase(text: string, language: string | undefined): string {
  return lowerCase(text, language).replace(/^./u, (first) =>
    first === 'i' && hasDotlessI(language) ? 'İ' : first.toUpperCase(),
  );
}

export function upperCase(text: string, language: string | undefined): string {
  return (hasDotlessI(language) ? text.replaceAll('i', 'İ') : text).toUpperCase();
}
