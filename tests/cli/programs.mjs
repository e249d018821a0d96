// Small programs whose findings are certain, since their own start-up shows them.

/** One `conditional-field` warning about `key`, in the function `make`. */
export const conditional = (make = 'makeUser', key = 'email') => `function ${make}(id) {
  const user = { id, name: 'n' };
  if (id % 2) user.${key} = 'e';
  return user;
}
let ${key}Total = 0;
for (let i = 0; i < 100000; i++) ${key}Total += ${make}(i).id;
`;

/** The same finding, with a second store on line 4 merged into it. */
export const twiceConditional = conditional().replace('  return', "  if (id % 4 === 1) user.phone = 'p';\n  return");

/** One `conditional-field` note: both shapes reach an access, but only once. */
export const cold = `function make(id) {
  const point = { id };
  if (id) point.tag = 1;
  return point;
}
function read(point) {
  return point.id;
}
read(make(0));
read(make(1));
`;

export const clean = 'const point = { x: 1 };\npoint.x += 1;\n';
