export const DOCUMENTS = [
  { id: 'bread', text: 'Bake the bread until the crust is brown.', metadata: { year: 2023 } },
  { id: 'fever', text: 'The doctor gave her a drug for the fever.', metadata: { year: 2024 } },
  { id: 'loans', text: 'The bank raised the interest on its loans.', metadata: { year: 2024 } },
  { id: 'match', text: 'The team won the match with a late goal.', metadata: { year: 2025 } },
  { id: 'storm', text: 'Heavy rain will reach the coast tonight.', metadata: { year: 2025 } },
];
