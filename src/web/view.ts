import type { Model } from './api.js';
import type { Call } from './call.js';
import type { Values } from './url-state.js';

export type Language = 'en' | 'tr';

export interface Field {
  readonly name: string;
  readonly label: string;
  /** Makes it a text area of this many lines. */
  readonly rows?: number;
  /** Makes it a menu of values and their labels. The first is the default. */
  readonly options?: readonly (readonly [value: string, label: string])[];
  /** Its default by the model's language, if the view's examples leave it alone. */
  readonly initial?: Readonly<Record<Language, string>>;
  /** Says when the field applies; by default, always. */
  readonly when?: (values: Values) => boolean;
}

export interface Example {
  readonly label: string;
  readonly values: Values;
}

/** What a view is given to draw one state. */
export interface Scene {
  readonly values: Values;
  /** The models that this view can use. */
  readonly models: readonly Model[];
  /** The chosen model as a call names it: not at all, where the server has no other. */
  readonly model: string | undefined;
  /** Sends a call, and shows it as `curl`. */
  ask<Reply>(call: Call): Promise<Reply>;
  /** The address of this view with some values changed, or of another view with those values and this model. */
  link(values: Values, view?: string): string;
}

export interface View {
  readonly id: string;
  readonly name: string;
  readonly question: string;
  /** What a model must be able to do here. */
  readonly ability: 'words' | 'embedder' | 'classifier';
  /** By the model's language. The first is what the view opens with. */
  readonly examples: Readonly<Record<Language, readonly Example[]>>;
  fields(models: readonly Model[]): readonly Field[] | Promise<readonly Field[]>;
  /** What to show instead of the view, if these models are not enough for it. */
  unavailable?(models: readonly Model[]): HTMLElement | undefined;
  draw(scene: Scene): Promise<HTMLElement>;
}

export const modelField = (models: readonly Model[], name = 'model', label = 'Model'): Field => ({
  name,
  label,
  options: models.map(({ id }) => [id, id]),
});

export const wordExamples = (...words: string[]): Example[] => words.map((word) => ({ label: word, values: { word } }));

export const linesOf = (text: string): string[] =>
  text
    .split(/[\r\n]/)
    .map((line) => line.trim())
    .filter(Boolean);
