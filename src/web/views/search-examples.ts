import type { Example, View } from '../view.js';

const ENGLISH = [
  'The orchestra rehearsed the symphony until midnight.',
  'A thunderstorm flooded the valley overnight.',
  'Simmer the onions in butter, then add the broth.',
  'The surgeon said the patient would recover within a week.',
  'Astronomers found a faint comet beyond Jupiter.',
  'The bank raised the interest on its loans.',
  'Wolves and bears have returned to the forest.',
  'She tuned her guitar and sang an old ballad.',
];

const TURKISH = [
  'Orkestra senfoniyi gece yarısına kadar prova etti.',
  'Sağanak yağış vadide sele yol açtı.',
  'Soğanı tereyağında kavurup et suyunu ekleyin.',
  'Cerrah, hastanın bir haftada iyileşeceğini söyledi.',
  'Gökbilimciler Jüpiter’in ötesinde bir kuyruklu yıldız buldu.',
  'Banka kredi faizlerini yükseltti.',
  'Kurtlar ve ayılar ormana geri döndü.',
  'Gitarını akort edip eski bir türkü söyledi.',
];

/** An example changes the query alone, so that trying one never replaces what the user pasted. */
const queries = (...texts: string[]): Example[] => texts.map((query) => ({ label: query, values: { query } }));

export const SEARCH_EXAMPLES: View['examples'] = {
  en: queries('live music', 'bad weather', 'cooking soup', 'wild animals'),
  tr: queries('canlı müzik', 'kötü hava', 'çorba tarifi', 'vahşi hayvanlar'),
};

export const SAMPLE_DOCUMENTS = { en: ENGLISH.join('\n'), tr: TURKISH.join('\n') };
