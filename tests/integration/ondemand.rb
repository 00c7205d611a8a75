# Renders the MATLAB app as Open OnDemand's dashboard does, and prints the submit options that its
# adapter would add, one a line: ondemand.rb FOLDER ADAPTER [FIELD=VALUE...]
require "erb"
require "ostruct"
require "yaml"

folder, adapter, *fields = ARGV
job = YAML.load_file("#{folder}/clusters.d/#{adapter}.yml").dig("v2", "job")
OodAppkit = OpenStruct.new(clusters: { site: OpenStruct.new(job_config: job.transform_keys(&:to_sym)) })

form = YAML.load_file("#{folder}/matlab/form.yml")
values = form["form"].to_h { |name| [name, form["attributes"].dig(name, "value").to_s] }
values.update(fields.to_h { |field| field.split("=", 2) }, "cluster" => "site")

template = ERB.new(File.read("#{folder}/matlab/submit.yml.erb"), trim_mode: "-")
script = YAML.safe_load(template.result(OpenStruct.new(values).instance_eval { binding }))["script"]
torque = job["adapter"] == "torque"
puts torque ? "-lwalltime=#{script["wall_time"]}" : "--time=0:#{script["wall_time"]}"
puts torque ? "-q" : "-p", script["queue_name"] if script["queue_name"]
puts "-A", script["accounting_id"] if script["accounting_id"]
puts script["native"]
