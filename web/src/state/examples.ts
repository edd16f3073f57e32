import { BLANK, type Folder, type Inputs, type View } from "./inputs";

function order(...fields: string[]): string {
  const lines = ['{"name": "id", "type": "long"}', ...fields].map((field) => `    ${field}`).join(",\n");
  return `{\n  "type": "record", "name": "Order", "namespace": "shop",\n  "fields": [\n${lines}\n  ]\n}\n`;
}

function field(name: string, type: string, rest = ""): string {
  return `{"name": "${name}", "type": ${type}${rest}}`;
}

function total(scale: number): string {
  return field(
    "total",
    `{"type": "bytes", "logicalType": "decimal",\n      "precision": 9, "scale": ${scale}}`,
  );
}

function status(symbols: string, namespace = "shop"): string {
  return field(
    "status",
    `["null", {"type": "enum", "name": "Status",\n      "namespace": "${namespace}", "symbols": [${symbols}]}]`,
    ', "default": null',
  );
}

function placedAt(unit: string): string {
  return field("placed_at", `{"type": "long",\n      "logicalType": "timestamp-${unit}"}`);
}

function versions(...schemas: string[]): string {
  return schemas.join("---\n");
}

function shopIdl(fields: string, message: string): string {
  return `@namespace("shop")\nprotocol Shop {\n  record Order {\n    long id;\n    ${fields}\n  }\n\n  ${message}\n}\n`;
}

const CUSTOMER = field("customer", '"string"');
const COUPON = field("coupon", '["null", "string"]', ', "default": null');
const OPEN_PAID = '"OPEN", "PAID"';

function folder(name: string, address: string, ...fields: string[]): Folder {
  const files = [
    {
      path: "common/address.avsc",
      text: `{\n  "type": "record", "name": "Address", "namespace": "shop",\n  "fields": [\n    ${address}\n  ]\n}\n`,
    },
    { path: "order.avsc", text: order(field("ship_to", '"Address"'), ...fields) },
  ];
  return { name, files: files.map(({ path, text }) => ({ path, content: { text } })), skipped: [] };
}

const PARTIAL: { [V in View]: Record<string, Partial<Inputs[V]>> } = {
  check: {
    "A decimal gets a new scale": {
      history: versions(order(total(2)), order(total(2), COUPON)),
      proposal: order(total(4), COUPON),
      mode: "BACKWARD_TRANSITIVE",
    },
    "A rename and a new field, with fixes": {
      history: order(CUSTOMER),
      proposal: order(field("customer_id", '"string"'), field("coupon", '["null", "string"]')),
    },
    "An enum in a union moves": {
      history: order(status(OPEN_PAID)),
      proposal: order(status(`${OPEN_PAID}, "SENT"`, "billing")),
    },
    "A break that only old data shows": {
      history: versions(order(), order(field("customer", '"string"', ', "default": ""'))),
      proposal: order(CUSTOMER),
      mode: "FULL_TRANSITIVE",
    },
    "IDL with a message": {
      history: shopIdl("string customer;", "long place(Order order);"),
      proposal: shopIdl("string customer;\n    string? note;", "string place(Order order);"),
    },
    "A safe change": { history: order(total(2)), proposal: order(total(2), COUPON), mode: "FULL" },
  },
  diff: {
    "Several changes at once": {
      old: order(CUSTOMER, placedAt("millis"), status(OPEN_PAID)),
      new: order(CUSTOMER, placedAt("micros"), status(`${OPEN_PAID}, "SENT"`), COUPON),
    },
    "Equal fingerprints, other meaning": { old: order(total(2)), new: order(total(4)) },
    "A rename without an alias": { old: order(COUPON), new: order(COUPON.replace("coupon", "coupon_code")) },
    "A harmless reorder": { old: order(CUSTOMER, COUPON), new: order(COUPON, CUSTOMER) },
  },
  validate: {
    "The commonest mistakes": {
      schema: order(
        field("note", '["null", "string"]', ', "default": ""'),
        field("placed_at", '"long"', ', "logicalType": "timestamp-millis"'),
        status(OPEN_PAID),
      ),
    },
    "A type from another file": {
      schema: order(field("ship_to", '"Address"')),
      references: `{"type": "record", "name": "shop.Address", "fields": [\n  ${field("zip", '"string"')}\n]}\n`,
    },
    "A valid schema": { schema: order(CUSTOMER, total(2), COUPON) },
  },
  folder: {
    "Two files with a shared type": {
      current: folder(
        "schemas",
        field("zip", '"string"'),
        field("note", '["string", "null"]', ', "default": null'),
      ),
    },
    "A change to a shared type": {
      current: folder("schemas", field("zip", '"string"'), COUPON),
      old: folder("released", field("zip", '"int"')),
    },
  },
  data: {
    "A Confluent-framed message": {
      writer: order(CUSTOMER, total(2), COUPON),
      data: "00 0000002a 0e 085a6fc3ab 0407cf 02 08584d4153",
    },
    "Read with another scale": { writer: order(total(2)), reader: order(total(4)), data: "0e 0407cf" },
    "JSON to bytes": {
      task: "encode",
      writer: order(CUSTOMER, total(2), COUPON),
      json: '{"id": 7, "customer": "Zoë", "total": "19.99", "coupon": null}\n',
    },
  },
};

export function exampleNames(view: View): string[] {
  return Object.keys(PARTIAL[view]);
}

/** Without a name, the one that the view opens on. */
export function example<V extends View>(view: V, name: string = exampleNames(view)[0] ?? ""): Inputs[V] {
  return { ...BLANK[view], ...PARTIAL[view][name] };
}
