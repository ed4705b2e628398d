schema: [schema.graphqls]
exec: { filename: executor.gen.go, package: plain }
model: { filename: models.gen.go, package: plain }

omit_complexity: true
omit_root_models: true
omit_gqlgen_version_in_file_notice: true
skip_mod_tidy: true
skip_validation: true
