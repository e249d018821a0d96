// Classes, prototypes and accessors.
const order = [];
class Base {
  static count = 0;
  static #secret = 'static';
  static { order.push(`block ${this.count}`); }
  field = order.push('base field');
  #hidden = 1;
  constructor(name) {
    order.push(`base of ${new.target.name}`);
    this.name = name;
    Base.count++;
  }
  get hidden() { return this.#hidden; }
  set hidden(value) { this.#hidden = this.#doubled(value); }
  #doubled(value) { return value * 2; }
  greet() { return `I am ${this.name}`; }
  static create(name) { return new this(name); }
  static owns(value) { return #hidden in value; }
  static reveal() { return Base.#secret; }
}
class Derived extends Base {
  extra = order.push('derived field');
  arrow = () => super.greet();
  ['computed' + 1] = this.name;
  constructor(name) {
    order.push('before super');
    super(name.toUpperCase());
  }
  greet() { return `${super.greet()}!`; }
  get hidden() { return super.hidden + 100; }
  static create(name) { return super.create(`${name}2`); }
}
const made = Derived.create('d');
check([order, made, made.greet(), made.arrow(), made.hidden]);
const base = new Base('b');
base.hidden = 4;
check([base.hidden, Base.count, Derived.count, Base.owns(made), Base.owns({}), Base.reveal(), Object.keys(Base)]);
check([made instanceof Base, base instanceof Derived, made.constructor.name, Object.getOwnPropertyNames(Base.prototype)]);

class Implicit extends Base {}
const withTag = (Parent) => class extends Parent { tag() { return `<${this.name}>`; } };
check([new Implicit('i').name, new (withTag(Implicit))('m').tag()]);
class Replaced { constructor() { return { other: true }; } }
class Stamped extends Replaced { stamp = 1; }
check(new Stamped());
class Even { static [Symbol.hasInstance](n) { return n % 2 === 0; } }
check([2 instanceof Even, 3 instanceof Even]);

function Animal(name) { if (!(this instanceof Animal)) return new Animal(name); this.name = name; }
Animal.prototype.speak = function () { return `${this.name} speaks`; };
function Dog(name) { Animal.call(this, name); }
Dog.prototype = Object.create(Animal.prototype);
const names = [];
for (const name in new Dog('rex')) names.push(name);
check([new Dog('rex').speak(), Animal('cat').name, names]);

const parent = { hello() { return 'hello'; }, set value(v) { this.stored = v; } };
const literal = { __proto__: parent, hello() { return `${super.hello()} there`; }, get lazy() { return 1; } };
literal.value = 3;
check([literal.hello(), literal]);
const money = { [Symbol.toPrimitive]: (hint) => hint };
check([`${money}`, money + '']);
const anonymous = () => {};
check([anonymous.name, { method() {} }.method.name, class Own {}.name, ((a, b = 1, ...c) => 0).length]);
