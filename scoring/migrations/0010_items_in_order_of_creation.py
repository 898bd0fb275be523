from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("scoring", "0009_attribute_names")]

    operations = [migrations.AlterModelOptions(name="item", options={"ordering": ["pk"]})]
