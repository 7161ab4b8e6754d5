package com.example.helpdesk.login;

import com.baomidou.mybatisplus.core.toolkit.Wrappers;
import com.example.helpdesk.common.Result;
import com.example.helpdesk.security.CurrentUser;
import com.example.helpdesk.security.LoginUser;
import com.example.helpdesk.security.TokenService;
import javax.annotation.Resource;
import javax.validation.Valid;
import javax.validation.constraints.NotBlank;
import lombok.Data;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.security.crypto.password.PasswordEncoder;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestMethod;
import org.springframework.web.bind.annotation.ResponseBody;

@Controller
@RequestMapping("session")
public class LoginController {

    @Resource
    private AgentMapper agentMapper;

    @Autowired
    private PasswordEncoder passwordEncoder;

    @Autowired
    private TokenService tokenService;

    @ResponseBody
    @RequestMapping(value = "login", method = RequestMethod.POST)
    public Result<String> login(@Valid @RequestBody Credentials credentials) {
        Agent agent = agentMapper.selectOne(Wrappers.<Agent>lambdaQuery().eq(Agent::getName, credentials.getName()));
        if (agent == null || !passwordEncoder.matches(credentials.getPassword(), agent.getPasswordHash())) {
            return Result.fail(401, "Wrong name or password");
        }
        return Result.ok(tokenService.open(agent.getId(), agent.getName(), agent.getPermissions()));
    }

    @ResponseBody
    @GetMapping("me")
    public Result<LoginUser> me() {
        return Result.ok(CurrentUser.get());
    }

    @Data
    public static class Credentials {
        @NotBlank
        private String name;

        @NotBlank
        private String password;
    }
}
