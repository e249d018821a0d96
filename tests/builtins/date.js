const fields = (date) => [
  date.getUTCFullYear(),
  date.getUTCMonth(),
  date.getUTCDate(),
  date.getUTCDay(),
  date.getUTCHours(),
  date.getUTCMinutes(),
  date.getUTCSeconds(),
  date.getUTCMilliseconds(),
];
check([0, -1, 951782400000, 1709251199999, -62198755200000, 8.64e15, NaN].map((time) => fields(new Date(time))));
check([0, -62198755200000, 8.64e15, 8.64e15 + 1].map((time) => new Date(time).toJSON()));
check([Date.UTC(2020, 1, 30), Date.UTC(99), Date.UTC(2020, -1, 1, 25), Date.UTC()]);
check(['2020', '2020-02-29', '2020-02-29T10:20Z', '2020-02-29T10:20:30.400+01:30'].map(Date.parse));

const date = new Date('2021-01-31T00:00:00Z');
check([date.setUTCMonth(1), date.setUTCHours(1, 2, 3), date.toISOString(), date.setTime(5), new Date(date).getTime()]);
check([+date, date - 1, date < new Date(6)]);
check([date.valueOf(), typeof (date + 1), typeof Date(), JSON.stringify({ date })]);
check([new Date(2020, 5, 15).getMonth(), Object.prototype.toString.call(date), date instanceof Date]);

const start = Date.now();
check([Date.now() >= start, new Date().getTime() >= start, performance.now() > 0]);

shape(date);
shape(new Date());
shape({});
