import { TOUR } from '../support/host';

const sumOf =
  (x, y) =>
  ({ a, b }) =>
    (a === x && b === y) || (a === y && b === x);

// These requests and their right calls are model-labelled.
// prettier-ignore
const TASKS = [
  ['Add 17 and 25.', 'tour/add', sumOf(17, 25)],
  ['Use a tool to work out 1234.5 + 8765.', 'tour/add', sumOf(1234.5, 8765)],
  ['The hotel is 180 euros and meals are 60. What is the total?', 'tour/add', sumOf(180, 60)],
  ['用工具计算 38 加 47。', 'tour/add', sumOf(38, 47)],
  ['Greet Paris.', 'tour/greet', ({ name }) => name === 'Paris'],
  ['Use the greeting tool to say hello to the world.', 'tour/greet', ({ name }) => /world/i.test(name)],
  ['Which workspace folders can the tour server use?', 'tour/list_roots'],
  ['Have the tour server suggest a destination for a jazz lover.', 'tour/suggest_destination', ({ interest }) => /jazz/i.test(interest)],
  ['Show me the form for choosing a meal.', 'tour/choose_meal'],
];

export const TOUR_SUITE = {
  name: 'Tour',
  servers: { tour: TOUR },
  tasks: TASKS.map(([text, tool, accepts]) => ({ text, rightTools: [tool], accepts })),
};
