// Discount codes, which take a share or a fixed amount off the goods.

const CODES = new Map([
  ["WELCOME10", { percent: 10 }],
  ["SPRING5", { cents: 500, until: "2030-05-31" }],
]);

export function discount(code, goods, today) {
  const offer = CODES.get(code?.trim().toUpperCase());
  if (!offer || (offer.until && today > new Date(offer.until))) {
    return 0;
  }
  const amount = offer.cents ?? Math.round((goods * offer.percent) / 100);
  return Math.min(amount, goods);
}
