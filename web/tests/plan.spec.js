import { expect, field, record, test } from "./page.js";

test("a blocked proposal gets steps, and the first of them passes", async ({ app, page }) => {
  const id = field("id", '"long"');
  await app.open();
  await app.type("Released history", record(id));
  await app.type("Proposed schema", record(id, field("region", '"string"')));
  await app.choose("Mode", "BACKWARD");
  const steps = page.locator(".plan-step");
  await expect(steps).toHaveCount(2);
  await expect(steps.last()).toContainText(/Wait until .* are gone.*is removed/);
  await app.type("Proposed schema", await steps.first().locator("pre").textContent());
  await expect(app.title).toHaveText("Compatible");
  await expect(steps).toHaveCount(0);
});
