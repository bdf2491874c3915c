import type { Routes } from '../context.js';
import { checkLimit } from '../limits.js';
import { skipsQueue } from '../queue.js';
import { ClassifyBody, ClassifyReply } from '../schemas/classify.js';
import { PROBLEMS } from '../schemas/common.js';

/** A label with its probability takes about as many bytes as this many numbers. */
const VALUES_PER_LABEL = 4;

export const classifyRoutes: Routes = async (app, { pick, queue, settings }) => {
  app.post('/v1/classify', {
    schema: {
      operationId: 'classify',
      tags: ['Texts'],
      summary: 'Label texts with a classifier',
      body: ClassifyBody,
      response: { 200: ClassifyReply, ...PROBLEMS },
    },
    handler({ body }, reply) {
      const { texts, k = 1, threshold } = body;
      checkLimit(settings, 'maxTexts', texts.length, 'texts');
      checkLimit(settings, 'maxK', k, 'k');
      const { name: model, classifier } = pick(reply, 'classifier', body.model);
      const { length: labels } = classifier.labels;
      queue.expectValues(reply, texts.length * (k < 0 ? labels : Math.min(k, labels)) * VALUES_PER_LABEL, 'texts');
      if (classifier.classifyNow && skipsQueue(texts)) {
        return { model, results: [classifier.classifyNow(texts[0], body)] };
      }
      return queue.run(reply, async (signal) => ({
        model,
        results: await classifier.classify(texts, { k, threshold, signal }),
      }));
    },
  });
};
